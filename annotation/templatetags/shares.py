from django import template

register = template.Library()


@register.filter
def share(value: float | None, digits: int = 1) -> str:
    """0.917 as 91.7%, and an undefined share as a dash."""
    return "–" if value is None or isinstance(value, str) else f"{value:.{digits}%}"
