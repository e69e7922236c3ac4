"""Upgrades what earlier releases stored, as it is loaded. No other code knows an old state."""
