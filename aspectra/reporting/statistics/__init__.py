"""What the counts prove: intervals, trends, differences between groups, and what complaints cost in rating."""
