"""The judges' pages. They are an application of their own, which serves nothing but cards."""

from arena.web.judging.site import judges_site, link_to

__all__ = ["judges_site", "link_to"]
