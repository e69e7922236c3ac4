"""`resample`: how far neighbours and similarities depend on the sample of text."""
