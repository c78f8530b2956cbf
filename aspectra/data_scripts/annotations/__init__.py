"""Users' labels, in the formats that people and labelling tools write."""
