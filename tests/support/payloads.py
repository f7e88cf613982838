"""Script injection payloads, which pages built from a student's notebook must neutralize."""

from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

PNG_BASE64 = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGA"
    "hKmMIQAAAABJRU5ErkJggg=="
)


def build_script(name):
    return f"(window.ran=window.ran||[]).push('{name}')"


def build_markdown_payloads(url):
    """Return Markdown sources that append to ``window.ran`` or send a request to ``url``."""
    return [
        f"<script>{build_script('markdown')}</script>",
        f'<img src=x.png onerror="{build_script("onerror")}">',
        f'$<img src=x onerror="{build_script("inside maths")}">$',
        f'`` ` <img src=x onerror="{build_script("inside code")}"> `',
        f'<math><mtext><table><mglyph><style><img src=x onerror="{build_script("mutation")}">',
        f'<svg onload="{build_script("inline svg")}"></svg>',
        f'<iframe srcdoc="<script>parent.ran.push(1)</script>"></iframe><iframe src="{url}/frame">',
        f"[click](javascript:{build_script('link')}) "
        f"<a href=' JaVa&#115;cript:{build_script('a')}'>a</a>",
        "<a href='javascript:void(0)'>b</a> <a href='data:text/html,x'>c</a>",
        f"![x]({url}/markdown-image) ![y][ref]\n\n[ref]: {url}/reference",
        f"<img src='{url.removeprefix('http:')}/no-scheme.png'><img srcset='{url}/srcset'>",
        f'<p style="background:url({url}/style)">x</p><style>@import "{url}/import";</style>',
        f'<link rel=stylesheet href="{url}/link"><video poster="{url}/poster"></video>',
        f"$\\href{{javascript:{build_script('href')}}}{{x}}$",
        f"$\\text{{<script>{build_script('latex text')}</script>}}$",
    ]


def build_bundle_payloads(url):
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" onload="{build_script("svg")}">'
        f'<image href="{url}/svg" width="9" height="9"/></svg>'
    )
    return [
        {"text/html": f"<script>{build_script('html')}</script><img src='{url}/html'>"},
        {"text/html": '</div></div><input class="score" id="why" value="99"><!--'},
        {"application/javascript": build_script("javascript")},
        {"image/svg+xml": svg},
        {"text/markdown": f"<script>{build_script('markdown output')}</script>![]({url}/output)"},
        {"text/latex": f"$x$<script>{build_script('latex')}</script>"},
        {"image/png": f'x" onerror="{build_script("png")}'},
        {"text/plain": f"</pre><script>{build_script('text')}</script>"},
    ]


def build_cell_payloads(url):
    outputs = [new_output("display_data", bundle) for bundle in build_bundle_payloads(url)]
    metadata = {"filenames": {"image/png": f"{url}/filenames"}}
    outputs.append(new_output("display_data", {"image/png": PNG_BASE64}, metadata=metadata))
    attachment_cell = new_markdown_cell("![a](attachment:a.png)")
    attachment_cell.attachments = {
        "a.png": {"image/png": f'x" onerror="{build_script("attachment")}'}
    }
    tag_cell = new_code_cell(metadata={"tags": [f'"><script>{build_script("tag")}</script><i a="']})
    raw = new_raw_cell(f"<img src='{url}/raw'>")
    markdown = [new_markdown_cell(source) for source in reversed(build_markdown_payloads(url))]
    # Payloads that hide the rest of an unsanitized page go last.
    markdown.sort(key=lambda cell: "<iframe" in cell.source or "<mglyph" in cell.source)
    outputs.sort(key=lambda output: "<!--" in str(output))
    return [
        tag_cell,
        attachment_cell,
        raw,
        *markdown[:-2],
        new_code_cell(outputs=outputs),
        *markdown[-2:],
    ]
