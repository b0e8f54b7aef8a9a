"""The REST API. It fetches through annotation.access and writes through the functions that pages use."""
