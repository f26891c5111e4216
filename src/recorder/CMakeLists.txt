# The PMPI library and the calibration probe share only file formats with the rest.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3.1 QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  message(STATUS "No `record` or `calibrate`: install libopenmpi-dev or libmpich-dev to build them")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h wrappers/*.cpp wrappers/*.h)
add_library(mpireplay_recorder MODULE ${sources})
mpireplay_configure(mpireplay_recorder)
target_include_directories(mpireplay_recorder PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(mpireplay_recorder PRIVATE MPI::MPI_CXX Boost::headers ${CMAKE_DL_LIBS})
target_link_options(mpireplay_recorder PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(mpireplay_recorder PROPERTIES OUTPUT_NAME mpireplay-recorder)
mpireplay_private_target(mpireplay_recorder)

add_executable(mpireplay_probe probe/probe.cpp)
mpireplay_configure(mpireplay_probe)
target_link_libraries(mpireplay_probe PRIVATE MPI::MPI_CXX)
set_target_properties(mpireplay_probe PROPERTIES OUTPUT_NAME mpireplay-probe)
mpireplay_private_target(mpireplay_probe)

install(FILES ${PROJECT_SOURCE_DIR}/include/mpireplay/regions.h DESTINATION include/mpireplay)
