"""Writing out what people and models have said."""
