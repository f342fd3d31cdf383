"""The networks: one file for each learning rule, and the layer code that they share."""
