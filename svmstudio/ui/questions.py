"""What several views ask the analysis worker, so that they share one answer."""

from functools import partial

from svmstudio.analysis.spectrum import spectrum_of
from svmstudio.engine.jobs import Job
from svmstudio.ui.background import Answer
from svmstudio.ui.studio import Studio


def spectrum(studio: Studio) -> Answer:
    scene = studio.scene
    work = partial(spectrum_of, scene.data, scene.options.kernel)
    return studio.background.ask(Job("spectrum", (scene.points_key, scene.options.kernel), work))
