from hypothesis import settings
from site_fixtures import address, chromium, visit  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
