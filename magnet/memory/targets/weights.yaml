# Written by benchmarks/fit_matcher.py. Refit after any change to the features.
features:
  meaning: 2.27
  shared_words: 2.17
  same_id: 0.59
  id_words: 0.59
  picture: 2.64
  sort: 0.86
  place: 1.81
  between: 1.72
  left_over: 1.09
  other_name: -2.39
  other_page: -0.76
  other_id: -1.63
  claimed: -2.04
  stray_command: -4.71
bias: -2.39
threshold: 1.0
margin: 1.25
