"""Pure functions from a state to geometry and rows. Templates turn those into SVG and HTML."""
