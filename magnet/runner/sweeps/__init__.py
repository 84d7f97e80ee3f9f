"""Run a suite's tasks on one phone or several, once or iteration after iteration."""
