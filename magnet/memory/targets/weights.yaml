# Written by benchmarks/fit_matcher.py. Refit after any change to the features.
features:
  meaning: 2.4
  shared_words: 2.12
  same_id: 0.97
  id_words: 0.26
  picture: 2.84
  sort: 0.87
  place: 1.55
  between: 1.7
  left_over: 1.09
  other_name: -2.23
  other_page: -0.79
  other_id: -1.48
  claimed: -2.25
  stray_command: -4.51
bias: -2.45
threshold: 0.75
margin: 1.5
