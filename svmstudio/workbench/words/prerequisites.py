"""Say why a view cannot be shown for a scene, and offer the edit that would allow it."""

from svmstudio.data.columns.drawn_tables import with_only_shown_pair
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.data import all_class_pairs
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.table import default_machine
from svmstudio.workbench.words.troubles import Remedy, Trouble


def _with_one_pair(scene: Scene) -> Scene:
    if scene.one_function:
        return scene
    return edits.set_focus(scene, all_class_pairs(scene.present, scene.options.multiclass)[0])


def with_linear_svc(scene: Scene) -> Scene:
    scene = edits.set_model(scene, default_machine(Task.CLASSIFY).name)
    return _with_one_pair(edits.set_options(edits.set_kernel(scene, Linear()), offset="free"))


LINEAR_SVC = Remedy("Use the linear machine", with_linear_svc)
NO_POINTS = Trouble("There are no points yet. Click on the plot to add some.")
ONE_PAIR = Trouble(
    "This view shows one pair of classes at a time.",
    (Remedy("Show the first pair", _with_one_pair),),
)
ALL_CLASSES = Remedy("Show all the classes", lambda scene: edits.set_focus(scene, None))
ANSWER_HIDDEN = Trouble("The answer is hidden.")


def only_one_pair(scene: Scene) -> Trouble | None:
    return None if scene.one_function else ONE_PAIR


def needs_one_pair(scene: Scene) -> Trouble | None:
    if len(scene.present) < 2:
        return Trouble("This view needs points of two classes. Add some to the plot.")
    return only_one_pair(scene)


def needs_linear_svc(scene: Scene) -> Trouble | None:
    options = scene.options
    lacking = [
        name
        for name, is_met in (
            (
                "the ordinary support vector machine",
                scene.machine is default_machine(Task.CLASSIFY),
            ),
            ("the linear kernel", isinstance(options.kernel, Linear)),
            ("a free offset", options.offset == "free"),
        )
        if not is_met
    ]
    if not lacking:
        return needs_one_pair(scene)
    text = f"This picture is true only for {' with '.join(lacking)}."
    return Trouble(text, (LINEAR_SVC,))


def classifies_in_plane(scene: Scene) -> bool:
    return scene.task == Task.CLASSIFY and not scene.wide


def needs_whole_model(scene: Scene) -> Trouble | None:
    if scene.active_pair is None:
        return None
    return Trouble(
        "The plot shows only one part of the model, which still trains on all the classes.",
        (Remedy("Train on just this pair", with_only_shown_pair), ALL_CLASSES),
    )
