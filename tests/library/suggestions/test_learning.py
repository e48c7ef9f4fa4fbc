from tagger.engine import ranking
from tagger.library.suggestions import Suggestions
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target


def test_weights_are_fitted_again_only_after_enough_has_changed(library, imported, monkeypatch):
    fits, fit = [], ranking.fit
    monkeypatch.setattr(ranking, "fit", lambda *given, **named: fits.append(1) or fit(*given, **named))

    def fits_after_tagging(name, photos):
        decisions.confirm(library, [Target(photo) for photo in photos], name)
        Suggestions(library).refresh()
        return len(fits)

    assert [fits_after_tagging(name, imported) for name in ("Ana", "Ben")] == [1, 2]
    assert fits_after_tagging("Cy", imported[:1]) == 2
    (library.cache_folder / "weights.json").write_text("[[12, 25], ")
    assert fits_after_tagging("Cy", imported[:1]) == 3
