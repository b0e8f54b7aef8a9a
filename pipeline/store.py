"""The engine's store, kept in the database so that every server and worker shares it."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from pipeline.engine.store import Key
from pipeline.models import Computed
from vignettes.batches import chunks
from vignettes.models import Vignette


class DatabaseStore:
    def get_many(self, keys: Sequence[Key]) -> Mapping[Key, bytes]:
        found: dict[Key, bytes] = {}
        for part in chunks(keys):
            rows = Computed.objects.filter(digest__in={key[0] for key in part}, kind__in={key[1] for key in part})
            found |= {
                (digest, kind): bytes(value) for digest, kind, value in rows.values_list("digest", "kind", "value")
            }
        return found

    @transaction.atomic
    def put_many(self, values: Mapping[Key, bytes]) -> None:
        """Only for texts that the site holds, so that a job cannot bring back what was purged under it."""
        held = Vignette.objects.hold({key[0] for key in values})
        rows = [Computed(digest=key[0], kind=key[1], value=value) for key, value in values.items() if key[0] in held]
        Computed.objects.bulk_create(rows, ignore_conflicts=True)


class NotStoredError(Exception):
    """A job must tag or parse these texts first: see pipeline.tagging."""


class StoredSyntaxOnly(DatabaseStore):
    """For the paper's systems inside a web request, where Stanza must never start."""

    def get_many(self, keys: Sequence[Key]) -> Mapping[Key, bytes]:
        found = super().get_many(keys)
        if any(key not in found and key[1].startswith(("pos-", "constituency-")) for key in keys):
            raise NotStoredError
        return found


STORE = DatabaseStore()
WEB_STORE = StoredSyntaxOnly()
