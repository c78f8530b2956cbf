"""What a run learns from: pooled corpora, augmentation and the order of batches."""
