if(NOT WARPLENS_HAS_CUDA)
  return()
endif()
file(GLOB files CONFIGURE_DEPENDS fake/*.cpp)
add_library(inject_fake_driver SHARED ${files})
target_link_libraries(inject_fake_driver PUBLIC warplens_cuda_headers PRIVATE ${CMAKE_DL_LIBS} pthread)
target_include_directories(inject_fake_driver PUBLIC ${PROJECT_SOURCE_DIR})
# The weak defaults must be compiled apart from the functions that replace them.
set_target_properties(inject_fake_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 UNITY_BUILD OFF
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# fake/programs/NAME.cpp becomes tests/bin/inject_fake_NAME.
file(GLOB files CONFIGURE_DEPENDS fake/programs/*.cpp)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_executable(inject_fake_${name} ${file})
  target_link_libraries(inject_fake_${name} PRIVATE inject_fake_driver pthread)
  list(APPEND fake_programs inject_fake_${name})
endforeach()
# Its lines are read, in code that is optimised as users' is.
target_compile_options(inject_fake_callers PRIVATE -g -O2 -fno-optimize-sibling-calls)
target_link_libraries(inject_fake_callers PRIVATE ${CMAKE_DL_LIBS})

warplens_test(${CMAKE_CURRENT_SOURCE_DIR} warplens_recorder)
# The collector exports nothing, so the parts that are tested alone are compiled again.
foreach(part libraries measure/chooser measure/kernel_choice measure/metric_plan measure/places measure/source_search
        replay/host_memory spool trace/record_buffers trace/window)
  target_sources(${TEST_TARGET} PRIVATE ${PROJECT_SOURCE_DIR}/collectors/inject/${part}.cpp)
endforeach()
target_link_libraries(${TEST_TARGET} PRIVATE warplens_cuda_headers ${CMAKE_DL_LIBS})
add_dependencies(${TEST_TARGET} warplens warplens-inject ${fake_programs})
