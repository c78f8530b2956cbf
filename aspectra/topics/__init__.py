"""What points are about: topics that the user names, topics learned from tagged reviews, and topics that are found."""

from aspectra.topics.name_lists import format_name_lists
from aspectra.topics.topic_set import Topics, TopicSet, read_topics

__all__ = ["TopicSet", "Topics", "format_name_lists", "read_topics"]
