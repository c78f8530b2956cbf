"""Fine-tune the bundled model on a sheet of labels. Run it from the repository's root."""

from transformers import pipeline

from aspectra.training import AspectraTrainer, AspectraTrainingArguments

args = AspectraTrainingArguments("runs/from-python", lora=True)
trainer = AspectraTrainer("default", args, "examples/labels.csv", "examples/dev-labels.csv")
print(trainer.evaluate())
trainer.train()
print(trainer.evaluate())
trainer.save_model()

extract = pipeline("aspect-triplet-extraction", model="runs/from-python")
print(extract("The soup was far too salty."))
