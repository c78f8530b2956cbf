# What every stage shares: the texts to keep out of training.
held_out_dataset: [
  aste-v2/14res, aste-v2/14lap, aste-v2/15res, aste-v2/16res, memd-absa/restaurant, memd-absa/laptop, memd-absa/hotel,
  dmaste/beauty, dmaste/electronics, dmaste/fashion, dmaste/home, dmaste/book, dmaste/grocery, dmaste/pet, dmaste/toy,
  review-points/seen, review-points/unseen, fabsa,
]
test_dataset: [
  aste-v1/14res, aste-v1/14lap, aste-v1/15res, aste-v1/16res, semeval/14res, semeval/14lap, semeval/15res,
  semeval/16res, mams/atsa,
]
held_out_file: [benchmarks/probes/factual.txt, runs/bundled-data/kinds.txt]
languages: [en]
save_strategy: "no"
