# Model-written, from scripted demonstrations. Nobody has edited it.
def win_tic_tac_toe() -> None:
    """Playing as 'X', win a game of tic-tac-toe.
    Win a game of tic-tac-toe as X.
    Play tic-tac-toe as 'X' and win.
    Beat the computer at tic-tac-toe, playing X.
    """
    tap("ttt 4")
    # The marks are pictures with no text, so code cannot read the opponent's moves.
    ask("X holds the centre. Play on as X until the game ends, tapping only empty cells (ttt 0 to ttt 8, row by row): complete a line of three if you can, else block O's line, else make two threats at once")
