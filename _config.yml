title: Simple Linear Regression
author: The slrtools authors
copyright: "2027"

# Only the pages in _toc.yml are read, so nothing private can reach the site.
only_build_toc_files: true
exclude_patterns: [".*", ".*/**", assignments, benchmarks, dist, docs, slr-demo, slrtools, tests, workspace]

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  favicon: book/_static/icon.svg

latex:
  use_jupyterbook_latex: false

sphinx:
  config:
    # slrtools.publishing executes the chapters and typesets the maths, with no external request.
    extensions:
      - jupyter_book
      - myst_parser
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_external_toc
      - slrtools.publishing.extension
    project: Simple Linear Regression
    language: en
    html_theme: furo
    html_theme_options:
      top_of_page_buttons: []
      light_css_variables:
        accent: "#0b5cad"
        right: "#17692f"
        wrong: "#a8380d"
        rule: "#d5d9de"
        tint: "#f5f7fa"
      dark_css_variables:
        accent: "#7db7f5"
        right: "#7fd494"
        wrong: "#ffa47e"
        rule: "#3a3f47"
        tint: "#1b1e23"
        # Maps a plot's white background to the page's dark background, and preserves hues.
        picture-filter: invert(0.925) hue-rotate(180deg)
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [[book.js, {defer: defer}]]
    html_math_renderer: mathml
    html_copy_source: false
    html_show_copyright: false
    html_use_index: false
    html_domain_indices: false
    pygments_style: xcode
    numfig_format: {figure: "Figure\u00a0%s", exercise: "Exercise\u00a0%s"}
    myst_dmath_allow_digits: true
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_google_docstring: false
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_preprocess_types: true
    napoleon_use_param: false
    napoleon_use_rtype: false
    add_module_names: false
    default_role: literal
    toc_object_entries: false
