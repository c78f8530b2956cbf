"""Each model class, by its `model_type`, which is also the name that training takes as the architecture."""

from aspectra.modeling.base import AspectraModel
from aspectra.modeling.gemn.modeling import GemnForAspectSentiment
from aspectra.modeling.moaste.modeling import MoasteForTripletGeneration
from aspectra.modeling.rli.modeling import RliForTripletExtraction

ARCHITECTURES: dict[str, type[AspectraModel]] = {
    model.config_class.model_type: model
    for model in (RliForTripletExtraction, MoasteForTripletGeneration, GemnForAspectSentiment)
}
