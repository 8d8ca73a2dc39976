! The check that the programs here include.
  subroutine expect(holds, message)
    logical, intent(in) :: holds
    character(*), intent(in), optional :: message
    integer, save :: count = 0
    logical :: is_right
    count = count + 1
    is_right = holds
    if (present(message)) is_right = holds .and. index(weft_last_error(), message) > 0
    if (is_right) return
    print '(a, i0, 2a)', 'check ', count, ' failed; the last error was: ', weft_last_error()
    error stop
  end subroutine
