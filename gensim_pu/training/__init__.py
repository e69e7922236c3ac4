"""From encoded text to a fit: the pipeline, its start, its memory plan, and updates."""
