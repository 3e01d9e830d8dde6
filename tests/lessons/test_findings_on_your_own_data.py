"""What lesson 09 says is true of its experiments."""

import numpy as np
import pandas as pd

from kmeans_lab import KMeans, adjusted_rand_score, widgets
from kmeans_lab.widgets.own_table.picture import compare_k


def clustered(**settings):
    widget = widgets.own_data()
    for name, value in settings.items():
        widget.controls[name].value = value
    return widget.table.dropna(subset="cluster")


def test_the_code_in_the_lesson_is_what_the_widget_does(lesson):
    nine = lesson("09")
    assert np.array_equal(nine.model.labels_, nine.widget.result.model.labels_)


def test_three_clusters_are_the_three_kinds_of_bird():
    birds = clustered()
    means = birds.groupby("cluster").mean(numeric_only=True)
    species = pd.crosstab(birds.cluster, birds.species, normalize="index")
    heavy = means.body_mass_g.idxmax()
    short, long = means.bill_length_mm.drop(heavy).sort_values().index
    assert heavy == means.flipper_length_mm.idxmax()
    assert species.Gentoo[heavy] == 1
    assert species.Adelie[short] > 0.9
    assert species.Chinstrap[long] > 0.6


def test_the_silhouette_prefers_the_gentoo_apart_from_the_rest(lesson):
    assert "highest at K = 2," in compare_k(lesson("09").widget.result)
    birds = clustered(k=2)
    assert adjusted_rand_score(birds.species == "Gentoo", birds.cluster.astype(int)) == 1


def test_the_fourth_cluster_splits_the_gentoo_by_sex():
    gentoo = clustered(k=4).query("species == 'Gentoo'")
    males = gentoo.groupby("cluster").sex.agg(lambda sexes: (sexes == "male").mean())
    assert len(males) == 2
    assert males.min() < 0.25 < 0.75 < males.max()
    assert males.idxmax() == gentoo.groupby("cluster").body_mass_g.mean().idxmax()


def test_with_the_year_one_cluster_is_the_birds_of_2009(lesson):
    birds = clustered(ticked=(*lesson("09").columns, "year"), scaler="min-max")
    assert any((birds.cluster == j).astype(bool).equals(birds.year == 2009) for j in range(3))


def test_hamming_can_keep_the_eleven_birds_of_unknown_sex():
    assert len(clustered(metric="hamming")) == 344
    assert len(clustered(metric="hamming", keep_missing=False)) == 344 - 11


def test_the_clusters_depend_most_on_bill_length(lesson):
    agreement = lesson("09").agreement
    assert min(agreement, key=agreement.get) == "bill_length_mm"


def test_bill_length_best_separates_the_light_birds_which_overlap(lesson):
    nine = lesson("09")
    species = nine.table.groupby("species")[nine.columns]
    apart = abs(species.mean().loc["Adelie"] - species.mean().loc["Chinstrap"])
    assert (apart / species.std().loc["Adelie"]).idxmax() == "bill_length_mm"
    assert (species.max().loc["Adelie"] > species.min().loc["Chinstrap"]).all()


def test_without_a_scaler_the_clusters_are_ranges_of_ids():
    rng = np.random.default_rng(0)
    customers = np.column_stack([np.arange(1, 50_001), rng.normal(45, 15, (50_000, 2))])[::10]
    labels = KMeans(3, random_state=0).fit(customers).labels_
    assert np.count_nonzero(np.diff(labels)) == 2


def test_a_code_for_missing_takes_a_cluster_and_leaving_it_out_restores_the_birds(lesson, tmp_path):
    nine = lesson("09")
    coded = nine.table.copy()
    coded.loc[3, nine.columns] = 9999  # This bird has no measurements.
    coded.to_csv(tmp_path / "t.csv", index=False)
    assert widgets.own_data(tmp_path / "t.csv", missing=[]).table.cluster.value_counts().min() == 1
    mended = widgets.own_data(tmp_path / "t.csv", odd_rows=[5]).result.model
    assert np.array_equal(mended.labels_, nine.model.labels_)


def test_the_species_have_the_colors_of_the_other_lessons(lesson):
    widget = lesson("09").widget
    birds = widget.table.dropna(subset="cluster")
    clusters = birds.groupby("species").cluster.agg(lambda labels: labels.mode()[0])
    assert [widget._colors[cluster] for cluster in clusters] == [0, 1, 2]
