import os

from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("SVMSTUDIO_EXAMPLES", "40")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
