//! Every stored project, in every form of its bundle.

use crate::sample::{Sample, assert_lacks};

#[test]
#[ignore = "several builds of each project"]
fn the_stored_answers_are_cargos_and_every_form_prints_them() {
    let answered = Sample::all_in("projects").filter(|(_, s)| s.path("expected.txt").exists());
    let checked = answered.inspect(|(_, sample)| {
        assert_eq!(sample.under_cargo(), sample.answer());
        sample.prints_in_every_form(&sample.answer());
    });
    assert!(checked.count() >= 13);
}

#[test]
#[ignore = "several builds"]
fn chosen_features_give_what_they_give_under_cargo() {
    let mut sample = Sample::stored("projects/features");
    sample.selection.features = vec!["more,engine/tuned".to_owned()];
    sample.selection.no_default_features = true;
    sample.prints_in_every_form(&sample.under_cargo());
}

#[test]
#[ignore = "several builds of each project"]
fn the_sixteen_known_projects_print_what_they_should() {
    let checked = Sample::all_in("conformance").inspect(|(_, sample)| prints_and_is_pruned(sample));
    assert_eq!(checked.count(), 16);
}

fn prints_and_is_pruned(sample: &Sample) {
    let bundle = sample.prints_in_every_form(&sample.answer());
    assert_lacks(bundle.source(), &["this text should not be in the bundle"]);
}
