"""Splits of a corpus into training and test documents, for calibration and evaluation alike."""
