"""Deerwester et al. 1990, Indexing by latent semantic analysis."""

from typing import TYPE_CHECKING

from topiccli.models.family import Family
from topiccli.models.options import Options

if TYPE_CHECKING:
    from topiccli.models.folding import Inference
    from topiccli.models.model import Model
    from topiccli.models.topics import Fitted, Topics
    from topiccli.models.training import Training


class Lsa(Family[Options]):
    """Latent semantic analysis: signed axes from the SVD of tf-idf."""

    name = "lsa"
    options = Options
    has_probabilities = False
    uses_tf_idf = True

    def most_topics(self, documents: int, terms: int) -> int:
        return min(documents, terms) - 1

    def fit(self, options: Options, training: "Training") -> "Fitted":
        from topiccli.models.methods.svd import decompose

        [loader] = training.loaders
        return decompose(loader.load().counts, options.topics, options.seed)

    def topics(self, fitted: "Fitted") -> "Topics":
        from topiccli.models.topics import unit_axes

        return unit_axes(fitted.counts, fitted.priors)

    def inference(self, model: "Model", jobs: int) -> "Inference":
        from topiccli.models.folding import Projection

        return Projection(model.topic_word)
