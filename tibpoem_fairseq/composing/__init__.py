"""Writing and scoring verse with a trained model."""
