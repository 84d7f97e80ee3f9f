# Model-written, from scripted demonstrations. Nobody has edited it.
def solve_math_problem() -> None:
    """Solve the math problem and type your answer into the textbox. Press submit when done.
    Solve the math problem, enter the answer and press Submit.
    Work out the arithmetic problem and submit the result.
    Calculate the answer, type it into the textbox and submit.
    """
    problem = read("math problem")
    if not problem.strip():
        problem = read("", nth=1)
    problem = re.sub(r"\s+", "", problem).lower().replace("−", "-").replace("–", "-")
    found = re.fullmatch(r"(-?\d+)([-+x*×/÷])(-?\d+)=?", problem)
    if not found:
        raise ValueError("The problem is not one operation on two whole numbers.")
    left = int(found.group(1))
    operator = found.group(2)
    right = int(found.group(3))
    if operator == "+":
        result = left + right
    elif operator == "-":
        result = left - right
    elif operator in "x*×":
        result = left * right
    elif right == 0:
        raise ValueError("The problem divides by zero.")
    elif left % right == 0:
        result = left // right
    else:
        result = left / right
    fill("math answer", str(result))
    tap("Submit")
