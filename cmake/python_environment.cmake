# A script: makes the virtual environment ENVIRONMENT hold the packages of REQUIREMENTS, unless it already does.
file(SHA256 "${REQUIREMENTS}" digest)
set(stamp "${ENVIRONMENT}/installed-${digest}")
if(NOT EXISTS "${stamp}")
    execute_process(COMMAND "${PYTHON}" -m venv "${ENVIRONMENT}" COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND "${ENVIRONMENT_PYTHON}" -m pip install --disable-pip-version-check -r "${REQUIREMENTS}"
        COMMAND_ERROR_IS_FATAL ANY)
    file(TOUCH "${stamp}")
endif()
