"""Typeset and pasted formulas. Each notation is tested with a correct and an incorrect formula."""

import ast
import json

import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from slrtools.homework.answers import parse_answer
from slrtools.marking import Expression, Practice
from tests.support.marking import mark_answer

SUM_SYMBOLS = "beta0 beta1 v n sum_x sum_y sum_xx sum_xy sum_yy"

# Maps (symbols, expected formula) to pairs of a correct and an incorrect answer. The homeworks'
# questions come first, then notation that no homework needs.
ANSWER_PAIRS = {
    ("x t k", "((x - t)/x)**(k + 1)"): [
        ("(1 − t⁄x)ᵏ⁺¹", "(1 − t⁄x)ᵏ + 1"),
        ("{(x ‒ t) ÷ x}^{k+1}", "{x ‒ t ÷ x}^{k+1}"),
        (r"$\left(\frac{x-t}{x}\right)^{k+1}$", r"$\left(\frac{x-t}{x}\right)^k+1$"),
        ("\\left(\frac{x-t}{x}\right)^{k+1}", "\\left(\frac{x}{x-t}\right)^{k+1}"),
        (r"P(Y > t \mid x) = \dfrac{(x-t)^{k+1}}{x^{k+1}} .", r"P(Y > t \mid x) = \dfrac tx"),
        ("(x—t)ᵏ⁺¹x⁻ᵏ⁻¹", "(x—t)ᵏ⁺¹x⁻ᵏ⁺¹"),
    ],
    ("w sigma", "sigma*sqrt(w**2 + (1 - w)**2)"): [
        ("σ√(w² + (1 − w)²)", "σ√(w²) + (1 − w)²"),
        ("√[w²σ² + (1−w)²σ²]", "√[wσ² + (1−w)σ²]"),
        (r"\sigma\sqrt{w^2 + (1-w)^2}", r"\sigma\sqrt{w^2} + (1-w)^2"),
        ("𝜎⋅(2𝑤²−2𝑤+1)^½", "𝜎⋅(2𝑤²−2𝑤+1)⋅½"),
        ("sigmasqrt(2w^2-2w+1)", "sigmasqrt(2w^2+2w+1)"),
    ],
    ("a0 a1 x y", "-2*x*(y - a0 - a1*x)"): [
        ("-2x(y - a0 - a1x)", "-2x(y - a1 - a0x)"),
        ("-2xy + 2a0x + 2a1x^2", "-2xy + 2a0x + 2(a1x)^2"),
        ("−2xᵢ(yᵢ − a₀ − a₁xᵢ)", "2xᵢ(yᵢ − a₀ − a₁xᵢ)"),
        ("−2𝑥𝑖(𝑦𝑖−𝑎0\u200b−𝑎1\u200b𝑥𝑖)", "−2(𝑦𝑖−𝑎0\u200b−𝑎1\u200b𝑥𝑖)"),
        ("\ufeff‐2\u2062x\u2062(y\u2009‑\u00a0a_0 ― a_1x)\u200e", "\ufeff2\u2062x(y ‑ a_0 ― a_1x)"),
        (r"\frac{\partial}{\partial a_1}(y-a_0-a_1x)^2 = -2x\,(y-a_{0}-a_{1}x)", r"-2\,(y-a_{0})"),
    ],
    ("beta0 beta1 xbar", "beta1 + beta0/xbar"): [
        (r"ß1 + \text{beta\_0}/x̄", r"ß0 + \text{beta\_1}/x̄"),
        ("β₁ + β₀∕x̄", "β₀ + β₁∕x̄"),
        ("(β₀ + β₁x̅)/x¯", "β₀ + β₁x̅/x¯"),
        (r"E[\bar Y/\bar x] = \beta_1 + \frac{\beta_0}{\bar x}", r"\frac{\beta_1+\beta_0}{\bar x}"),
        ("\beta_1 + \beta_0/\bar{x}", "\beta_1 + \beta_0\times\bar{x}"),
        (r"{\beta}_{1} + \beta_0\overline{x}^{-1}", r"{\beta}_{1} + \beta_0\overline{x}^{1}"),
    ],
    ("a b n s", "(n - 2)*s**2/b"): [
        ("(ns^2 - 2s^2)/b", "((ns)^2 - 2s^2)/b"),
        ("((n − 2)/b)s²", "((n − 2)/a)s²"),
        (r"\(\frac{n-2}{b}s^{2}\)", r"\(\frac{n-2}{bs^{2}}\)"),
        ("（ｎ－２）∗ｓ∗∗２／ｂ", "（ｎ－１）∗ｓ∗∗２／ｂ"),
    ],
    ("Sxx Sxy Syy", "Syy - Sxy**2/Sxx"): [
        ("Sᵧᵧ − Sₓᵧ²/Sₓₓ", "Sₓₓ − Sₓᵧ²/Sᵧᵧ"),
        ("(SxxSyy − S²ₓᵧ)/Sxx", "(SxxSyy − S²ₓᵧ)/Syy"),
        (r"\mathrm{SS}_{\mathrm{res}} = S_{yy} - \frac{S_{xy}^2}{S_{xx}}", r"S_{yy} - S_{xy}^2"),
        (r"S_{yy} - S^{2}_{x y}/S_{xx}", r"S_{yy} - S_{x y}/S^{2}_{xx}"),
    ],
    ("sigma h0 k", "sigma**2*(1/k + h0)"): [
        ("σ²(k⁻¹ + h₀)", "σ²(k − 1 + h₀)"),
        ("𝜎²/𝑘 + ℎ₀𝜎²", "𝜎²/𝑘 + ℎ₀𝜎"),
        (
            r"\operatorname{Var}(\bar Y_0 - \hat y_0) = \sigma^2\Bigl\{\frac1k + h_0\Bigr\}",
            r"\operatorname{Var}(\bar Y_0 - \hat y_0) = \sigma^2\frac1k + h_0",
        ),
    ],
    ("e h", "e/(1 - h)"): [
        ("eᵢ/(1 − hᵢ)", "eᵢ/√(1 − hᵢ)"),
        ("\begin{equation}e/(1-h)\\end{equation}", "\begin{equation}e/1-h\\end{equation}"),
        ("e + eh/(1-h)", "eh/(1-h)"),
        ("e^2/(e - he)", "exp(2)/(e - he)"),
        (r"y_i - \hat y_{(i)} = \frac{e_i}{1 - h_{ii}}", r"e_{(i)} = \frac{e_i}{1 + h_{ii}}"),
    ],
    ("n ybar mu v", "n*(ybar - mu)/v"): [
        ("(nȳ − nµ)/v", "(nȳ − µ)/v"),
        ("(nybar - nmu)/v", "nybar - nmu/v"),
        (r"\frac{\partial\ell}{\partial\mu} = \frac nv(\bar y - \mu)", r"\frac vn(\bar y - \mu)"),
    ],
    ("n Q v", "-n/(2*v) + Q/(2*v**2)"): [
        ("½(Q − nv)v⁻²", "½(Q − nv)v²"),
        (r"$$-\frac{n}{2v} + \frac{Q}{2v^2}$$", r"$$-\frac{n}{2}v + \frac{Q}{2}v^2$$"),
        ("∂ℓ/∂v = \tfrac12(Q/v^2 - n/v)", "∂ℓ/∂v = \tfrac21(Q/v^2 - n/v)"),
    ],
    (SUM_SYMBOLS, "(2*beta1*sum_xy - 2*beta0*beta1*sum_x - beta1**2*sum_xx)/(2*v)"): [
        ("(2β₁Σxy − 2β₀β₁Σx − β₁²Σx²)/(2v)", "(2β₁Σxy − 2β₀β₁Σx − β₁²(Σx)²)/(2v)"),
        (
            r"g(\beta_1) = \frac{1}{2v}[2\beta_1\sum x_iy_i - 2\beta_0\beta_1\sum x_i"
            r" - \beta_1^2\sum x_i^2]",
            r"g(\beta_1) = \frac{1}{2v}[2\beta_1\sum x_i\sum y_i - 2\beta_0\beta_1\sum x_i"
            r" - \beta_1^2\sum x_i^2]",
        ),
    ],
    (SUM_SYMBOLS, "(sum_xy - beta0*sum_x - beta1*sum_xx)/v"): [
        ("(sum_xy - beta0sum_x - beta1sum_xx)/v", "(sum_xy - beta0sum_x - beta1sum_x^2)/v"),
        ("(∑yᵢ·xᵢ − β₀∑xᵢ − β₁∑(xᵢ²))/v", "(∑yᵢ·∑xᵢ − β₀∑xᵢ − β₁∑(xᵢ²))/v"),
    ],
    (SUM_SYMBOLS, "(sum_xy - beta0*sum_x)/sum_xx"): [
        (
            r"\tilde\beta_1 = \frac{\sum_{i=1}^n x_iy_i - \beta_0\sum_i x_i}{\sum_{i=1}^{n} x_i^2}",
            r"\tilde\beta_1 = \frac{\sum_{i=1}^n x_i y_i - \beta_0\sum_i x_i}{(\sum x_i)^2}",
        ),
    ],
    ("x y", "y*log(x) + exp(-x)"): [
        ("y ln x + e^-x", "ln x + y e^-x"),
        ("ylnx + e⁻ˣ", "ylnx + eˣ"),
        ("ln\u2061x^y + 1/e^x", "ln\u2061(x)^y + 1/e^x"),
        (r"y\ln x + \mathrm{e}^{-x}", r"x\ln y + \mathrm{e}^{-x}"),
        (r"y\log{\left(x \right)} + \exp\{-x\}", r"y\log{\left(x \right)} + \exp\{x\}"),
        ("y np.log(x) + np.e**-x", "y np.log(x) + np.e*-x"),
    ],
    ("x y", "sqrt(x) + abs(x - y)*y**(1/3)"): [
        ("√x + |x − y|∛y", "√(x + |x − y|∛y)"),
        (r"\sqrt x + \left|x-y\right|\sqrt[3]{y}", r"\sqrt x + \left|x-y\right|\sqrt{3}{y}"),
        ("x¹⁄² + y¹⁄³|y − x|", "x¹⁄2 + y¹⁄³|y − x|"),
        ("x¹ᐟ² + y^⅓|y − x|", "x¹ᐟ² + y^⅓(y − x)"),
    ],
    ("alpha theta nu rho lam eps", "alpha*theta*nu*rho/(lam + eps)"): [
        ("αϑνρ/(λ + ϵ)", "αϑνρ/λ + ϵ"),
        ("\alpha\theta\nu\rho/(\\lambda + \varepsilon)", "\alpha\theta\rho/(\\lambda+\varepsilon)"),
    ],
    ("y yhat beta1 beta1_hat", "(y - yhat)*beta1_hat"): [
        ("(y − ŷ)β̂₁", "(y − ŷ)β₁"),
        (r"(y_i - \hat y_i)\hat{\beta}_1", r"(\hat y_i - y_i)\hat{\beta}_1"),
        (r"\widehat{\beta_1}y - \hat{y}{\hat\beta}_1", r"\widehat{\beta_1}y - y{\hat\beta}_1"),
    ],
    ("u v", "u + v"): [("v +\nu", "v -\nu")],
}


def parse_formula(value, symbols):
    return parse_answer(value, "expression", symbols=symbols.split())


@pytest.mark.parametrize(
    ("symbols", "expected", "correct", "incorrect"),
    [(*question, *pair) for question, pairs in ANSWER_PAIRS.items() for pair in pairs],
)
def test_typeset_formula_is_parsed_and_earns_credit_only_if_correct(
    symbols, expected, correct, incorrect
):
    key = Expression(expected, symbols.split(), ranges={"x": (0.5, 0.9), "t": (0.1, 0.4)})
    for answer, credit in ((correct, 1), (incorrect, 0)):
        assert "value" in parse_formula(answer, symbols)
        assert mark_answer(key, answer).credit == credit


def test_sympy_object_and_its_latex_earn_equal_credit():
    x, beta, sxx = sympy.symbols(r"\bar{x} beta_0 S_{xx}")
    formula = sympy.E * abs(x) / sympy.sqrt(sxx) - sympy.log(beta) ** 2 * sympy.exp(-x / 2)
    expected = "exp(1)*abs(xbar)/sqrt(Sxx) - log(beta0)**2*exp(-xbar/2)"
    key = Expression(expected, ["xbar", "beta0", "Sxx"])
    equation = sympy.Eq(sympy.Symbol("y"), formula)
    answers = [formula, equation, sympy.latex(formula.subs(sympy.E, sympy.exp(1.0))), -formula]
    assert [mark_answer(key, answer).credit for answer in answers] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("text", "symbols", "remedy"),
    [
        ("a/2b", "a b", "a/(2*b) or (a/2)*b"),
        ("1/2σ²", "sigma", "a/(2*b) or (a/2)*b"),
        ("1÷ab", "a b", "a/(2*b) or (a/2)*b"),
        (r"a/\sqrt{2}b", "a b", "a/(2*b) or (a/2)*b"),
        ("√2x", "x", "√(2*x) or √(2)*x"),
        ("√x/2", "x", "in brackets"),
        ("e/√1−h", "e h", "in brackets"),
        ("σ√w²+(1−w)²", "w sigma", "in brackets"),
        (r"\log 2\pi v", "v", "log(2*x) or log(2)*x"),
        ("ln x*y", "x y", "in brackets"),
        ("e^2x", "x", "a^(b*c) or (a^b)*c"),
        ("x^kt", "x k t", "a^(b*c) or (a^b)*c"),
        ("abc", "a b c ab", "ab*c or a*b*c"),
        ("𝜎2", "sigma", "σ^2"),
        ("(1−x)2", "x", "^2 for a power, or *2 for a product"),
        ("2½x", "x", "2 + 1/2 or 2*(1/2)"),
        ("2e-1", "e", "2*e - 1 or 2*10^(-1)"),
        ("𝑥\n𝑦", "x y", "on one line"),
        ("2b = x", "b x", "right-hand side"),
        ("bx = y", "b x y", "right-hand side"),
        ("b - x = y", "b x y", "right-hand side"),
        ("x̄", "x", "not a symbol"),
        ("x", "xbar", "not a symbol"),
        ("b₁", "beta1 b", "not a symbol"),
        ("S_{xy}", "S x y", "not a symbol"),
        (r"\overline{xy}", "x y xbar ybar", "not a symbol"),
        ("e_{(i)}", "e h", "not a symbol"),
        ("μ", "m u", "not a symbol"),
        ("x + e", "x", "not a symbol"),
        ("Σ", "sigma", "each sum"),
        ("Σ(x)²", SUM_SYMBOLS, "each sum"),
        ("Σx^n", SUM_SYMBOLS, "each sum"),
        ("log2(x)", "x", "only functions allowed"),
        (r"\log_{10}(x)", "x", "only functions allowed"),
        ("sin(a)", "a n s", "only functions allowed"),
        ("\binom{n}{k}", "n k", r"\binom is not supported"),
        ("x ± 1", "x", "“±” cannot be read"),
        ("0,5x", "x", "a point for decimals"),
        (float("nan"), "a n", "not nan"),
    ],
)
def test_formula_without_unique_interpretation_is_rejected_with_remedy(text, symbols, remedy):
    assert remedy in parse_formula(text, symbols)["problem"]


@pytest.mark.parametrize(
    "value",
    [
        *(unit * 300 + "x" for unit in ("(", "-", "x^", "√", "|(", "x ", "ln ")),
        r"\frac" * 150,
        "x" * 10**6,
        "+".join(["long_symbol_name"] * 58),
        "1e999",
        10**5000,
    ],
    ids=lambda value: value[:8] if isinstance(value, str) else "integer",
)
def test_formula_that_exceeds_a_limit_is_rejected(value):
    assert parse_formula(value, "x long_symbol_name")["problem"].startswith("Give a formula")


@pytest.mark.parametrize(
    "text",
    ["(x" * 49 + "^1e100)" * 49, "*".join(["log(-x)^x"] * 58), "0^sqrt(-x)", "x^" * 49 + "x"],
)
def test_formula_with_extreme_values_is_marked_incorrect(text):
    assert mark_answer(Expression("x", ["x"]), text).explanation == "Not right."


FRAGMENTS = st.sampled_from(
    [
        *"xye12.+-*/^()[]{}|_= √²₁½σΣ\f\ud800",
        *("a1", "ln", "1e-7", "x̄", r"\frac", r"\bar", r"\sqrt", "__import__", "lambda", "'"),
    ]
)
ALLOWED_NODES = (ast.Expression, ast.BinOp, ast.UnaryOp, ast.Call, ast.Name, ast.Constant)


@settings(max_examples=400)
@given(st.lists(FRAGMENTS, max_size=8).map("".join))
@example("+".join("x" * 110))
def test_parse_expression_is_idempotent_and_returns_only_arithmetic(text):
    answer = parse_formula(text, "x y a1 sigma xbar")
    json.dumps(answer, ensure_ascii=False).encode()
    if "value" in answer:
        assert parse_formula(answer["value"], "x y a1 sigma xbar") == answer
        for node in ast.walk(ast.parse(answer["value"], mode="eval")):
            assert isinstance(node, (*ALLOWED_NODES, ast.operator, ast.unaryop, ast.Load))


def test_practice_check_displays_parsed_formula(capsys):
    practice = Practice(lambda rng: {})
    practice.key("total")(lambda data: Expression("n*s^2", ["n", "s"]))
    practice.data()
    practice.check("total", "ns²")
    assert "n * s ** 2" in capsys.readouterr().out
