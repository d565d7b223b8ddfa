"""A customer earns one point for every whole euro spent, and a point pays for one cent."""
