Feature: Cash machine

  Scenario Outline: Taking out money
    Given the balance is $<before>
    When the customer withdraws $<amount>
    Then the machine should dispense $<amount>
    And the balance should be $<after>

    Examples:
      | before | amount | after |
      | 100    | 20     | 80    |
      | 50     | 50     | 0     |

  Scenario: Asking for too much
    Given the balance is $40
    When the customer withdraws $41
    Then she should get an "insufficient funds" error

  Scenario: Paying in
    Given the balance is $5
    When the customer deposits $10
    Then the balance should be $15
