"""List the Kernel tab's views."""

from svmstudio.views.kernel.features import FEATURES
from svmstudio.views.kernel.gram import EIGENVALUES, GRAM
from svmstudio.views.kernel.importance import IMPORTANCE
from svmstudio.views.kernel.lift import LIFT, RISE
from svmstudio.views.kernel.network import NETWORK
from svmstudio.views.kernel.new_case import NEW_CASE
from svmstudio.views.kernel.similarity import SIMILARITY
from svmstudio.views.kernel.support_pictures import SUPPORT_PICTURES
from svmstudio.views.kernel.votes import VOTES
from svmstudio.workbench.charts.view import Tab, View

KERNEL_VIEWS = (
    View("Similarity", Tab.KERNEL, (SIMILARITY,), "similarity"),
    View("Lift", Tab.KERNEL, (RISE, LIFT, FEATURES), "lift"),
    View("Gram", Tab.KERNEL, (GRAM, EIGENVALUES), "gram"),
    View("Votes", Tab.KERNEL, (VOTES, NETWORK, NEW_CASE), "votes"),
    View("Features", Tab.KERNEL, (IMPORTANCE, SUPPORT_PICTURES), "features"),
)
