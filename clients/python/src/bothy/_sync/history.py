# Code generated from _async/history.py by "make generate". DO NOT EDIT.
"""Who changed what, following changes, and taking them back."""

import datetime
from collections.abc import Iterator, Sequence

from .. import _replies, models, operations
from .._blocking import sleep
from .._events import EventParser, Position
from .._retry import Backoff, is_transient
from ..errors import APIError, UnreachableError
from .versions import Versions


class History(Versions):
    def history(
        self,
        path: str | None = None,
        *,
        user: str | None = None,
        agent: str | None = None,
        run: str | None = None,
        since_version: int | None = None,
        since_time: datetime.datetime | None = None,
        page_size: int = 100,
    ) -> Iterator[models.HistoryItem]:
        """Lists versions, the newest first."""
        call = operations.list_history(self.project, self.name, path=path, user=user, agent=agent, run=run, since_version=since_version, since_time=since_time, limit=page_size)
        return self._session.each(call)

    def diff(self, start: int | str | None = None, end: int | str | None = None, *, path: str | None = None) -> Iterator[models.FileDiff]:
        """Lists the files that differ between two versions. By default `end` is the head, and `start` is the version before `end`."""
        yield from self._session.each(operations.get_diff(self.project, self.name, from_=self._at(start), to=self._at(end), path=path))

    def blame(self, path: str, *, version: int | str | None = None) -> Iterator[models.BlameLine]:
        """Says who wrote each line of a file, or of a document's parsed text."""
        yield from self._session.each(operations.get_blame(self.project, self.name, path, version=self._at(version)))

    def events(self, after: int | None = None) -> Iterator[models.HistoryItem]:
        """Yields each version after the given one, in order and once, and then waits for more. The default is the head when the loop starts.

        Once it has connected, it reconnects through any outage. It ends only with a refusal, such as that of a revoked token.
        """
        position = Position((self.head()).version if after is None else after)
        backoff = None
        while True:
            try:
                reply = self._session.open(operations.stream_events(self.project, self.name, last_event_id=position.last))
                try:
                    _replies.version_of(reply)
                    backoff, parser = Backoff(self._session.patience), EventParser()
                    for chunk in self._session.chunks(reply):
                        for event in parser.feed(chunk):
                            if item := position.advance(event):
                                yield item
                finally:
                    reply.close()
            except (APIError, UnreachableError) as failure:
                if backoff is None or not (is_transient(failure) or (isinstance(failure, APIError) and failure.code == "internal")):
                    raise
            sleep(backoff.next_pause())

    def undo(
        self,
        run: str,
        *,
        user: str | None = None,
        agent: str | None = None,
        base: int | None = None,
        message: str | None = None,
        skip_conflicts: bool = False,
        dry_run: bool = False,
        diffs: bool = False,
        key: str | None = None,
    ) -> models.WriteResult:
        """Takes back what an agent run did here, and keeps everyone's later edits. To do only what a dry run showed, pass its version as `base`."""
        request = models.UndoRequest(run=run, user=user, agent=agent, base=base, message=message, skip_conflicts=skip_conflicts, dry_run=dry_run, diffs=diffs or None)
        return self._session.call(operations.undo(self.project, self.name, request, idempotency_key=key))

    def revert(
        self,
        version: int | str,
        *,
        base: int | None = None,
        message: str | None = None,
        skip_conflicts: bool = False,
        dry_run: bool = False,
        diffs: bool = False,
        key: str | None = None,
    ) -> models.WriteResult:
        """Takes back one version, and keeps later edits. `base` works as in `undo`."""
        request = models.RevertRequest(version=self.resolve(version), base=base, message=message, skip_conflicts=skip_conflicts, dry_run=dry_run, diffs=diffs or None)
        return self._session.call(operations.revert(self.project, self.name, request, idempotency_key=key))

    def restore(
        self,
        version: int | str,
        paths: Sequence[str] | None = None,
        *,
        base: int | None = None,
        message: str | None = None,
        follow_moves: bool = False,
        allow_mass_delete: bool = False,
        dry_run: bool = False,
        diffs: bool = False,
        key: str | None = None,
    ) -> models.WriteResult:
        """Makes files, by default all of them, what they were at a version. A restored path that has changed since `base` is a conflict."""
        request = models.RestoreRequest.model_validate(
            dict(
                version=self.resolve(version),
                paths=paths,
                base=base,
                message=message,
                follow_moves=follow_moves or None,
                allow_mass_delete=allow_mass_delete,
                dry_run=dry_run,
                diffs=diffs or None,
            )
        )
        return self._session.call(operations.restore(self.project, self.name, request, idempotency_key=key))
