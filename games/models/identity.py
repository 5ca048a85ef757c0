from typing import Any, NamedTuple


class Identity(NamedTuple):
    """Who is playing: an account, or else a guest. There may be no Player for them yet."""

    user_id: int | None = None
    guest_key: str = ""

    def lookup(self, prefix: str = "") -> dict[str, Any]:
        if self.user_id:
            return {f"{prefix}user_id": self.user_id}
        return {f"{prefix}guest_key": self.guest_key}
