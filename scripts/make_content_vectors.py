"""Write resources/content.npz: the vectors of words that are needed without loading the text encoder.

python -m scripts.make_content_vectors MODEL_FOLDER
"""

import sys
from pathlib import Path

import numpy as np

from tagger.media.content import profiles, wording
from tagger.media.content.siglip import TextEncoder

# By class of event. Those under "" speak for none, and take the photos that could be from anywhere.
SCENES = {
    "birthday": [
        "a birthday party",
        "a birthday cake with candles",
        "someone blowing out birthday candles",
        "opening birthday presents",
    ],
    "wedding": ["a wedding", "a bride and groom", "a wedding reception"],
    "graduation": ["a graduation ceremony", "graduates in caps and gowns"],
    "christmas": ["a family at christmas", "a christmas tree with presents", "santa claus"],
    "halloween": ["people in halloween costumes", "carved halloween pumpkins"],
    "easter": ["an easter egg hunt"],
    "barbecue": ["a barbecue in a garden"],
    "picnic": ["a picnic on a blanket"],
    "camping": ["a campsite with tents", "people around a campfire"],
    "theme-park": ["a theme park", "a ride in an amusement park", "a roller coaster", "a day at disneyland"],
    "zoo": ["an animal in a zoo", "a visit to an aquarium"],
    "sightseeing": ["an exhibit in a museum", "tourists at a famous landmark", "a historic building"],
    "hike": ["hikers on a trail", "a view from a mountain path"],
    "beach": ["a day on the beach", "children playing in the sand by the sea"],
    "show": ["performers on a stage", "a band playing a concert", "a theatre play", "a dance performance"],
    "festival": ["a parade in a street", "a carnival"],
    "match": ["players in a team sports match", "a game in a stadium"],
    "skiing": ["people skiing", "a snowboarder on a slope"],
    "conference": ["a speaker with slides at a conference"],
    "meeting": ["a business meeting"],
    "": [
        "a person",
        "a selfie",
        "a child",
        "a baby",
        "friends posing",
        "a family",
        "people at home",
        "people at a table",
        "people outdoors",
        "a crowd",
        "a room",
        "a street",
        "a house",
        "a landscape",
        "a garden",
        "a pet",
        "an animal",
        "food",
        "a vehicle",
        "an object",
        "a document or a screenshot",
    ],
}


def main() -> None:
    folders = [Path(sys.argv[1])]
    encoder = TextEncoder(profiles.SIGLIP.path(folders), profiles.TOKENIZER.path(folders))
    subjects = [encoder.encode(wording.SENTENCE.format(subject)) for subject in wording.common_subjects()]
    scenes = [encoder.encode(f"this is a photo of {scene}.") for some in SCENES.values() for scene in some]
    np.savez_compressed(
        wording.VECTORS,
        ordinary=np.mean(subjects, axis=0),
        scenes=np.array(scenes, np.float16),
        kinds=[kind for kind, some in SCENES.items() for _ in some],
    )


if __name__ == "__main__":
    main()
