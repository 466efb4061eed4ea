simweft_part(net USES network)
# As in a plug-in's release build, this inlines a hook into the loop over components.
target_compile_options(simweft_net PRIVATE $<$<CONFIG:Release>:-O3>)
