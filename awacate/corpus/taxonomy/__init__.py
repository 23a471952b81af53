"""What is known of labels apart from their documents: their names and their parents."""
