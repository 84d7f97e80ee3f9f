# Model-written, from scripted demonstrations. Nobody has edited it.
def solve_for_x() -> None:
    """Solve for x and type your answer into the textbox. Press Submit when done.
    Solve the equation for x, enter the answer and press Submit.
    Find the value of x, type it into the textbox and submit.
    Work out x and submit your answer.
    """
    problem = read("math problem")
    equation = re.sub(r"\s+", "", problem).lower().replace("−", "-").replace("–", "-")
    sides = equation.split("=")
    if len(sides) != 2:
        raise ValueError("The problem is not an equation.")
    # Bring it to the form: factor * x + constant = 0.
    factor = 0
    constant = 0
    for side, direction in [(sides[0], 1), (sides[1], -1)]:
        terms = re.findall(r"[+-]*(?:\d+\*?x|x|\d+)", side)
        if not terms or "".join(terms) != side:
            raise ValueError("The equation is not a simple linear one.")
        for index, term in enumerate(terms):
            if index > 0 and term[0] not in "+-":
                raise ValueError("The equation is not a simple linear one.")
            sign = -direction if term.count("-") % 2 else direction
            number = re.sub(r"\D", "", term)
            if term.endswith("x"):
                factor += sign * (int(number) if number else 1)
            else:
                constant += sign * int(number)
    if factor == 0:
        raise ValueError("The equation has no single solution.")
    if constant % factor == 0:
        result = str(-constant // factor)
    else:
        result = str(-constant / factor)
    fill("x =", result)
    tap("Submit")
