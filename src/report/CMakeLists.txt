simweft_part(report USES results)

find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js, version 3 or later")
# Sections appear on the page in the order of their files' names.
file(GLOB sections CONFIGURE_DEPENDS page/sections/*.js)
simweft_embed(simweft_report chart_js ${CHART_JS})
simweft_embed(simweft_report page_js page/page.js page/format.js page/charts.js page/player.js
              page/switching.js page/layout.js ${sections})
simweft_embed(simweft_report page_css page/page.css)
simweft_embed(simweft_report page_html page/page.html)
