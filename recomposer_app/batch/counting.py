"""Numbers in words."""


def count(number: int, noun: str) -> str:
    """
    >>> count(1, "photo"), count(2000, "photo")
    ('1 photo', '2,000 photos')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def time_left(seconds: float) -> str:
    """
    >>> time_left(12), time_left(200), time_left(4000)
    ('about 15 s left', 'about 3 min left', 'about 1 h 7 min left')
    """
    if seconds < 55:
        return f"about {5 * (int(seconds) // 5 + 1)} s left"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"about {hours} h {minutes} min left" if hours else f"about {minutes} min left"
