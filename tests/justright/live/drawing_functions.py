"""Drawing functions that several test modules share."""


def draw_reciprocal(ax, k=1):
    """Raise ZeroDivisionError at k=0. The caption contains markup."""
    ax.plot([0, 1 / k])
    ax.set(xlim=(0, 1), ylim=(0, 1))
    return f"<b>{k}</b>"
