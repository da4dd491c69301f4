"""Blind codes: labels that people gave without seeing the model's, several to an exchange."""

from collections.abc import Mapping

from straightanswer.store.database import Store

Codes = dict[str, dict[str, str]]
"""Labels by exchange id, then by coder."""


def save_codes(store: Store, coder: str, labels: Mapping[str, str]) -> None:
    """Keep a coder's labels by exchange id, in place of any they gave the same exchanges."""
    with store.writing() as db:
        db.executemany(
            "INSERT OR REPLACE INTO blind_codes (exchange_id, coder, label) VALUES (?, ?, ?)",
            ((exchange_id, coder, label) for exchange_id, label in labels.items()),
        )


def blind_codes(store: Store) -> Codes:
    """Return every blind code in the store."""
    codes: Codes = {}
    for exchange_id, coder, label in store.db.execute(
        "SELECT exchange_id, coder, label FROM blind_codes"
    ):
        codes.setdefault(exchange_id, {})[coder] = label
    return codes
