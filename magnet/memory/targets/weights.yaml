# Written by benchmarks/train_matcher.py. Train again after any change to the features.
features:
  meaning: 2.41
  shared_words: 2.12
  same_id: 0.97
  id_words: 0.27
  picture: 2.84
  sort: 0.85
  place: 1.54
  between: 1.7
  left_over: 1.08
  other_name: -2.23
  other_page: -0.79
  other_id: -1.47
  claimed: -2.25
  stray_command: -4.51
bias: -2.44
threshold: 0.75
margin: 1.5
