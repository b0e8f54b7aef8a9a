"""The URL table, as paths that can be asked for."""

from django.urls import URLResolver, get_resolver, reverse

WORDS = {"token": "unknown", "kind": "finding", "name": "CLN", "suffix": "csv", "app_label": "pipeline", "user_id": 3}
WORDS_FOR = {"export": {"name": "csv"}, "api:corpus-export": {"name": "csv"}, "report_table": {"name": "one"}}


def routes(key=1, patterns=None, prefix="", outer=()):
    """Each route's name and a path to it."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        parts = (*outer, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from routes(key, entry.url_patterns, prefix + f"{entry.namespace}:" * bool(entry.namespace), parts)
        elif entry.name:
            words = WORDS | WORDS_FOR.get(name := prefix + entry.name, {})
            yield name, reverse(name, kwargs={part: words.get(part, key) for part in parts})
        else:
            assert prefix == "admin:", f"{entry} needs a name, so that it can be checked"
